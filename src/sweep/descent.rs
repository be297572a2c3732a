//! Walking down the layers to one tour, choosing by their counts.
