"""A simulated Pepper in a rendered room. The application sees it only through NAOqi's services."""
