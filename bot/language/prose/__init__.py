"""The grammar of free text: a pass a module, in the order that `message` runs them."""
