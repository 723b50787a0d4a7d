"""One file for each family of policies. A plain class of your own needs nothing from here."""
