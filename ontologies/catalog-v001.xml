<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<catalog prefer="public" xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
    <uri id="semcrawl" name="https://w3id.org/semcrawl/ns" uri="semcrawl.owl"/>
</catalog>
