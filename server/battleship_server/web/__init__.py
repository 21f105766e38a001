"""The Starlette application, and uvicorn set up to serve it."""
