"""Why a page is or isn't in the harvest."""
