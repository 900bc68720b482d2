# A stale value is moved before it is printed.
main:   li    $t3, 6
        jal   nothing
        move  $a0, $t3
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
nothing:
        jr    $ra
