# The result is in $v0 before a call to a function that leaves it alone.
main:   jal   f
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
f:      addiu $sp, $sp, -8
        sw    $ra, 4($sp)
        jal   one
        lw    $ra, 4($sp)
        addiu $sp, $sp, 8
        jr    $ra
one:    li    $v0, 1
        jr    $ra
