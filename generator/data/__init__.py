"""Sources and readers. They all end in one Dataset, where ids have become indices."""
