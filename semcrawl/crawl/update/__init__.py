"""`update`: where to look for new pages, which links to follow, and which pages are due."""
