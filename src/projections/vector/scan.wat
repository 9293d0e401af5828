;; The inner loops of search by meaning. A row is $width 8-bit codes, and $width a multiple of 16.
;; Each function reads what it compares with from address 0.
(module
  (import "host" "memory" (memory 1))

  ;; The dot product of a row with a 16-bit query.
  (func (export "dot") (param $row i32) (param $width i32) (result i32)
    (local $end i32) (local $query i32) (local $low v128) (local $high v128)
    (local.set $end (i32.add (local.get $row) (local.get $width)))
    (loop $lanes
      (local.set $low
        (i32x4.add (local.get $low)
          (i32x4.dot_i16x8_s
            (v128.load8x8_s (local.get $row))
            (v128.load (local.get $query)))))
      (local.set $high
        (i32x4.add (local.get $high)
          (i32x4.dot_i16x8_s
            (v128.load8x8_s offset=8 (local.get $row))
            (v128.load offset=16 (local.get $query)))))
      (local.set $query (i32.add (local.get $query) (i32.const 32)))
      (br_if $lanes
        (i32.lt_u (local.tee $row (i32.add (local.get $row) (i32.const 16))) (local.get $end))))
    (local.set $low (i32x4.add (local.get $low) (local.get $high)))
    (i32.add
      (i32.add (i32x4.extract_lane 0 (local.get $low)) (i32x4.extract_lane 1 (local.get $low)))
      (i32.add (i32x4.extract_lane 2 (local.get $low)) (i32x4.extract_lane 3 (local.get $low)))))

  ;; Writes one bit for each code of a row: whether it is above the centre, a vector of Q15
  ;; fractions. $unit is the code that would stand for 1. The bytes go 16 apart, from $out on.
  (func (export "sketch") (param $row i32) (param $width i32) (param $unit i32) (param $out i32)
    (local $end i32) (local $centre i32) (local $units v128)
    (local.set $end (i32.add (local.get $row) (local.get $width)))
    (local.set $units (i16x8.splat (local.get $unit)))
    (loop $bytes
      (i32.store8 (local.get $out)
        (i16x8.bitmask
          (i16x8.gt_s
            (v128.load8x8_s (local.get $row))
            (i16x8.q15mulr_sat_s (v128.load (local.get $centre)) (local.get $units)))))
      (local.set $centre (i32.add (local.get $centre) (i32.const 16)))
      (local.set $out (i32.add (local.get $out) (i32.const 16)))
      (br_if $bytes
        (i32.lt_u (local.tee $row (i32.add (local.get $row) (i32.const 8))) (local.get $end)))))

  ;; Scores the 16 interleaved sketches of each block from $block up to $end, as 16-bit sums at $out.
  ;; Each half of a byte picks from its own table of 16, so one shuffle looks up all 16 rows.
  (func (export "estimate") (param $block i32) (param $end i32) (param $width i32) (param $out i32)
    (local $table i32) (local $tablesEnd i32)
    (local $half v128) (local $bytes v128) (local $picked v128) (local $low v128) (local $high v128)
    (local.set $half (i8x16.splat (i32.const 15)))
    (local.set $tablesEnd (i32.shl (local.get $width) (i32.const 2)))
    (loop $blocks
      (local.set $table (i32.const 0))
      (local.set $low (v128.const i32x4 0 0 0 0))
      (local.set $high (v128.const i32x4 0 0 0 0))
      (loop $tables
        (local.set $bytes (v128.load (local.get $block)))
        (local.set $picked
          (i8x16.add
            (i8x16.swizzle
              (v128.load (local.get $table))
              (v128.and (local.get $bytes) (local.get $half)))
            (i8x16.swizzle
              (v128.load offset=16 (local.get $table))
              (v128.and (i16x8.shr_u (local.get $bytes) (i32.const 4)) (local.get $half)))))
        (local.set $low (i16x8.add (local.get $low) (i16x8.extend_low_i8x16_u (local.get $picked))))
        (local.set $high (i16x8.add (local.get $high) (i16x8.extend_high_i8x16_u (local.get $picked))))
        (local.set $block (i32.add (local.get $block) (i32.const 16)))
        (br_if $tables
          (i32.lt_u (local.tee $table (i32.add (local.get $table) (i32.const 32))) (local.get $tablesEnd))))
      (v128.store (local.get $out) (local.get $low))
      (v128.store offset=16 (local.get $out) (local.get $high))
      (local.set $out (i32.add (local.get $out) (i32.const 32)))
      (br_if $blocks (i32.lt_u (local.get $block) (local.get $end))))))
