"""Where seeds come from, other than a curator's list: web searches and imported resources."""
