# A second result comes back in $v1, and a float in $f0.
main:   li    $a0, 7
        jal   f
        addu  $a0, $v0, $v1
        mov.s $f12, $f0
        li    $v0, 1
        syscall
        li    $v0, 2
        syscall
        li    $v0, 10
        syscall
f:      move  $v0, $a0
        move  $v1, $a0
        mtc1  $a0, $f0
        cvt.s.w $f0, $f0
        jr    $ra
