"""The Dash app: pages, components and callbacks."""
