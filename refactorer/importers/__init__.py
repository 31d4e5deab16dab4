"""Makes samples from API specifications, Postman collections and HAR recordings."""
