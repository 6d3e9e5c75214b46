"""Collections of texts and their authors, from folders, zips, mailboxes and tables."""
