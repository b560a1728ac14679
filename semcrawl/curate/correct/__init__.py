"""The expert's last word: marks, rejections, merges and accepted terms."""
