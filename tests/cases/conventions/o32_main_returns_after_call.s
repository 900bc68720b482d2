# main calls, and then returns through the $ra that the call overwrote.
main:   li    $a0, 3
        jal   square
        move  $a0, $v0
        li    $v0, 1
        syscall
        jr    $ra
square: mul   $v0, $a0, $a0
        jr    $ra
