# Bytes are pushed and popped one at a time.
main:   jal   f
        move  $a0, $v0
        li    $v0, 1
        syscall
        li    $v0, 10
        syscall
f:      li    $t0, 7
        addiu $sp, $sp, -1
        sb    $t0, 0($sp)
        addiu $sp, $sp, -1
        sb    $t0, 0($sp)
        lb    $v0, 0($sp)
        addiu $sp, $sp, 1
        lb    $t1, 0($sp)
        addiu $sp, $sp, 1
        addu  $v0, $v0, $t1
        jr    $ra
