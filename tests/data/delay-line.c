/* Adds to each sample some of those that came before it. */
void echo(float *sample, int count, float a, float b, float c, float d,
          float e) {
  float ago1 = 0, ago2 = 0, ago3 = 0, ago4 = 0, ago5 = 0;
  for (int i = 0; i < count; i++) {
    float now = sample[i];
    sample[i] = now + a * ago1 + b * ago2 + c * ago3 + d * ago4 + e * ago5;
    ago5 = ago4;
    ago4 = ago3;
    ago3 = ago2;
    ago2 = ago1;
    ago1 = now;
  }
}
