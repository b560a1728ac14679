"""Loading a crawl into a triple store."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from semcrawl.graph.upload.store_address import StoreAddress
from semcrawl.graph.upload.store_client import StoreClient
from semcrawl.graph.upload.uploading import Uploaded, upload
from semcrawl.storage.folder import CrawlFolder

__all__ = ["StoreAddress", "Uploaded", "upload_crawl"]


def upload_crawl(
    folder: CrawlFolder,
    address: StoreAddress,
    ca_bundle: str | None,
    on_progress: Callable[[Uploaded], None],
) -> Uploaded:
    folder.require_crawl()
    authorities = Path(ca_bundle).expanduser() if ca_bundle else None
    with closing(StoreClient(address, authorities)) as store:
        return upload(folder, store, on_progress)
