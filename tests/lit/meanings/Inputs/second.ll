target triple = "hexagon"

define i32 @second(i32 %a, i32 %b) {
  ret i32 %b
}
