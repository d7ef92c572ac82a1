// Landing pads: values that cross an invoke, clean-ups, nested handlers and
// rethrows.

int next(int);
double scale(double);
void fill(void *, unsigned);

struct Guard {
  explicit Guard(int);
  ~Guard();
  int Value;
};
struct Failure {
  int Code;
};

int cleansUp(int A, int B) {
  Guard First(A);
  if (next(B))
    return A;
  Guard Second(next(A) + B);
  return next(Second.Value) * B;
}

double retries(int Count, double X, long long Wide) {
  for (int I = 0; I < Count; ++I) {
    try {
      X = scale(X) + X;
      Wide += next(I);
    } catch (const Failure &F) {
      Wide ^= F.Code;
    } catch (...) {
      if (next(Wide >> 32))
        throw;
    }
  }
  return X + Wide;
}

int throwsFromDynamicFrame(unsigned Count, int A) {
  alignas(64) char Fixed[300];
  void *Buffer = __builtin_alloca(Count);
  try {
    fill(Buffer, Count), fill(Fixed, A);
  } catch (int Code) {
    throw Failure{Code + A + Fixed[Count]};
  }
  return Fixed[A];
}

int terminates(int A) noexcept { return A ? next(A) + A : 0; }
