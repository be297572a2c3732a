//! The search for the tours that fit some clues.
