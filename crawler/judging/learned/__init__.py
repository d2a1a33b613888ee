"""The category and relevance models. They are trained with scikit-learn, stored as plain arrays, and run with numpy."""
