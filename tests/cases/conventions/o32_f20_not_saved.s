# $f20 is preserved too.
main:   jal   half
        li    $v0, 10
        syscall
half:   li    $t0, 7
        mtc1  $t0, $f20
        cvt.s.w $f0, $f20
        jr    $ra
