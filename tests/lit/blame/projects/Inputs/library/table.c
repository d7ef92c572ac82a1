const int Table[] = {1, 2, 3};
