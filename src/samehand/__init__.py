"""Did one person write both of these texts?"""
