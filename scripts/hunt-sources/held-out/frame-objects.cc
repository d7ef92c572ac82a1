// Thunks, member pointers, guarded statics, arrays of objects and counted
// references, all with exceptions.

struct Shape {
  virtual ~Shape();
  virtual double area(double, long long) const = 0;
  int Count = 1;
};
struct Named {
  Named();
  virtual ~Named();
  virtual int print(int, int, int, int, int);
};
struct Box : Named, virtual Shape {
  explicit Box(double);
  ~Box() override;
  double area(double, long long) const override;
  int print(int, int, int, int, int) override;
  double Side;
};
struct Ref {
  ~Ref() {
    if (__atomic_sub_fetch(&To->Count, 1, __ATOMIC_ACQ_REL) == 0)
      delete To;
  }
  Shape *To;
};

Box::Box(double X) try : Side(X) { Named::print(1, 2, 3, 4, X); } catch (int) {
  throw X;
}
Box::~Box() { Named::print(Count, 0, 0, 0, 0); }
double Box::area(double X, long long N) const { return Side * X + N; }
int Box::print(int A, int B, int C, int D, int E) {
  return A ? Named::print(E, D, C, B, A) : Count;
}

double total(unsigned Count, int (Named::*Method)(int, int, int, int, int)) {
  static Box Unit(1);
  if (!Count)
    return Unit.Side;
  Named Many[1500];
  double Sum = 0;
  for (unsigned I = 0; I < Count; ++I) {
    Ref R{new Box(Sum)};
    Sum += R.To->area(Sum, (Many[I].*Method)(I, Count, 0, 1, 2));
  }
  return Sum;
}
