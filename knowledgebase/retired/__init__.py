"""Released functions and classes that nothing of ours uses any more. Only canon/data/moves.txt leads here."""
