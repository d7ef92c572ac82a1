int scale(int a, int b) {
  return a / b;
}
