import java.io.File;
import javax.xml.parsers.DocumentBuilderFactory;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.model.*;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** Loads each file as Protege does, with the catalog beside it, and prints what it holds. */
public class OwlCheck {
    public static void main(String[] files) throws Exception {
        for (String name : files) {
            File file = new File(name);
            OWLOntologyManager manager = OWLManager.createOWLOntologyManager();
            manager.getIRIMappers().add((OWLOntologyIRIMapper) iri -> locate(iri, file));
            OWLOntology ontology = manager.loadOntologyFromOntologyDocument(file);
            print(name, "imported", ontology.imports().mapToInt(each -> each.getAxiomCount()).sum());
            ontology.axioms().forEach(axiom -> print(name, "axiom", axiom));
            ontology.annotations().forEach(annotation -> print(name, "header", annotation));
            new OWL2DLProfile().checkOntology(ontology).getViolations()
                .forEach(violation -> print(name, "violation", violation));
            ontology.getFormat().getOntologyLoaderMetaData().ifPresent(loaded ->
                loaded.getUnparsedTriples().forEach(triple -> print(name, "unparsed", triple)));
        }
    }

    /** Never an address on the web: an import that the catalog lacks is an error. */
    static IRI locate(IRI iri, File file) {
        if ("file".equals(iri.getScheme())) return iri;
        File catalog = new File(file.getParentFile(), "catalog-v001.xml");
        try {
            NodeList entries = DocumentBuilderFactory.newInstance().newDocumentBuilder()
                .parse(catalog).getElementsByTagName("uri");
            for (int i = 0; i < entries.getLength(); i++) {
                Element entry = (Element) entries.item(i);
                if (entry.getAttribute("name").equals(iri.toString()))
                    return IRI.create(catalog.toURI().resolve(entry.getAttribute("uri")));
            }
        } catch (Exception error) {
            throw new IllegalStateException(error);
        }
        throw new IllegalStateException("The catalog doesn't list " + iri);
    }

    static void print(String file, String kind, Object value) {
        System.out.println(String.join("\t", file, kind, value.toString().replaceAll("\\s", " ")));
    }
}
