"""The methods. Each makes a `Model`, and `table` lists them."""
