"""Pages and figures. They show data, and have no logic of their own."""
