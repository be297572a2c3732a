//! Reading tours, maps and squares.
