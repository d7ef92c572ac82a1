double cos(double), sin(double);

void twiddle(int N, float *A) {
  for (int I = 0; I < N; ++I)
    A[I] = cos(I * 3.14), A[I + 1] = sin(I * 3.14);
  for (int I = 0; I < N; ++I)
    A[I] = cos(I * 1.57), A[I + 2] = sin(I * 1.57);
  for (int I = 0; I < N; ++I)
    A[I] = cos(I * 0.78), A[I + 3] = sin(I * 0.78);
}
