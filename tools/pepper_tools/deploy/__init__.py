"""Behind deploy.sh. It runs from a checkout on a bare Python 3.9, so only convert.py imports other packages."""
