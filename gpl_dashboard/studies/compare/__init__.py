"""Which of these problems resemble each other?"""
