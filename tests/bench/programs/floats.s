# Reads a number of rounds. Each adds 20,000 more terms of Leibniz's series
# for pi, in double precision. Prints the sum times a million.
        .text
        .globl main
main:   li      $v0, 5
        syscall
        li      $t0, 10000
        mult    $v0, $t0
        mflo    $s0
        li      $t0, 4
        mtc1    $t0, $f2
        cvt.d.w $f2, $f2            # the numerator
        div.d   $f4, $f2, $f2       # the denominator
        add.d   $f6, $f4, $f4       # 2
        sub.d   $f8, $f4, $f4       # the sum
pair:   div.d   $f10, $f2, $f4
        add.d   $f8, $f8, $f10
        add.d   $f4, $f4, $f6
        div.d   $f10, $f2, $f4
        sub.d   $f8, $f8, $f10
        add.d   $f4, $f4, $f6
        addiu   $s0, $s0, -1
        bgtz    $s0, pair
        li      $t0, 1000000
        mtc1    $t0, $f2
        cvt.d.w $f2, $f2
        mul.d   $f8, $f8, $f2
        cvt.w.d $f8, $f8
        mfc1    $a0, $f8
        li      $v0, 1
        syscall
        li      $v0, 10
        syscall
