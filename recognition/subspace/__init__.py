"""SODSP and the linear subspace methods that it is compared with."""
