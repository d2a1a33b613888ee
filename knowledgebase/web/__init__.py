"""What stands between the network and every page: the proxy, limits of size, health and refusals."""
