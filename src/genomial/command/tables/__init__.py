"""Table files as people save them: file, grids of cells, the table in one, columns of numbers."""
