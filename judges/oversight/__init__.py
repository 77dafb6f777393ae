"""Baseerat's question: how much of an agent's failure can an overseer without sight detect?"""
