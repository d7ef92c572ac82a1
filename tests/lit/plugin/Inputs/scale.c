int scale(int a, int b) {
  return a / b; // A line of its own.
}
