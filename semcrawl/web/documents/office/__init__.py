"""Word, PowerPoint and OpenDocument files. Each format's library is imported when one turns up."""
