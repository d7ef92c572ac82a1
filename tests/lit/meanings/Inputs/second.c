int second(int a, int b) { return b; }
