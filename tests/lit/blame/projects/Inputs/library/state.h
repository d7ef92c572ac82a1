struct State {
  int Count;
  int Bits;
};
