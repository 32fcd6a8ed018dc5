./loader 3 && ./loader 2 && ./loader 1
