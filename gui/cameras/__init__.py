"""Open cameras, their pictures, and the page that lists them."""
