;; The inner loop of search by meaning: one query against many quantised vectors.
(module
  (import "host" "memory" (memory 1))

  ;; For each of $count rows of $width 8-bit integers, from address $row on, stores at $out its dot
  ;; product with the 16-bit query at address 0. $width is a multiple of 16, and $count is not 0.
  (func (export "scan") (param $row i32) (param $count i32) (param $width i32) (param $out i32)
    (local $rowEnd i32) (local $query i32) (local $low v128) (local $high v128)
    (loop $rows
      (local.set $rowEnd (i32.add (local.get $row) (local.get $width)))
      (local.set $query (i32.const 0))
      (local.set $low (v128.const i32x4 0 0 0 0))
      (local.set $high (v128.const i32x4 0 0 0 0))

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
          (i32.lt_u (local.tee $row (i32.add (local.get $row) (i32.const 16))) (local.get $rowEnd))))

      (local.set $low (i32x4.add (local.get $low) (local.get $high)))
      (i32.store (local.get $out)
        (i32.add
          (i32.add (i32x4.extract_lane 0 (local.get $low)) (i32x4.extract_lane 1 (local.get $low)))
          (i32.add (i32x4.extract_lane 2 (local.get $low)) (i32x4.extract_lane 3 (local.get $low)))))
      (local.set $out (i32.add (local.get $out) (i32.const 4)))
      (br_if $rows (local.tee $count (i32.sub (local.get $count) (i32.const 1)))))))
