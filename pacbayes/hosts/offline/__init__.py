"""Views as one HTML file. Python works every state out beforehand, and the browser only looks them up."""
