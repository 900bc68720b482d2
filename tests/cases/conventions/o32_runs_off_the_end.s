# The last function has no jr $ra.
main:   li    $a0, 3
        jal   square
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
square: mul   $v0, $a0, $a0
