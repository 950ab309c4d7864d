"""What the operator's own site needs of a node: its members, its reports and its webhook."""
